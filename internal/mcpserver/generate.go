package mcpserver

import (
	"cmp"
	"context"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/workspaces"
)

type generateInput struct {
	engine.Request
	Waiting
	Dir string `json:"dir,omitempty" doc:"The absolute path of a folder of existing code to start from; it is copied, and never changed"`
	Out string `json:"out,omitempty" doc:"The absolute path of a new or empty folder to copy the project to, even if it fails its checks"`
}

func generateTool() offer {
	return tool[generateInput, outcome]{
		name: "generate", title: "Build a project", effect: adds, startsWork: true, run: (*call).generate,
		description: "Build a project from a goal in plain English, run it in a sandbox, and score it on ten checks. " +
			"With no model configured, Forge builds REST services, React web apps and record-keeping command-line tools (Python, Node or Go), " +
			"Python scripts over data files, and static sites. Name the things and their fields, as in " +
			`"Library API: books with a title, a unique ISBN and a price". ` +
			"Returns a task_id, passed, and a ledger that says of each clause whether it is proven; a clause that Forge cannot build is unmet, " +
			"and the task FAILED. To check existing code, give it as files, with mode verify_only and any goal.",
		locally: "The files stay with Forge unless out is given.",
		local:   []string{"dir", "out"}, withheld: []string{"local_path", "webhook_url", "after_tool"},
		reworded: map[string]string{"files": "Existing code to start from, as relative path to text; laid over any other source"},
	}
}

func (c *call) generate(ctx context.Context, in generateInput) (_ outcome, err error) {
	if in.Dir != "" {
		if in.LocalPath, err = c.projectFolder(in.Dir); err != nil {
			return outcome{}, err
		}
	}
	if in.Out != "" {
		if err := checkOut(in.Out); err != nil {
			return outcome{}, err
		}
	}
	t, err := c.await(ctx, in.Waiting, func() (task.Task, error) { return c.Engine.Submit(ctx, in.Request) })
	if err != nil {
		return outcome{}, err
	}
	result := outcomeOf(t)
	if in.Out == "" {
		return result, nil
	}
	if err := c.export(ctx, t.ID, in.Out); err != nil { // the task is there all the same
		_, detail := c.Explain(ctx, err)
		result.Summary += " Nothing was written to out: " + detail + "."
		if t.HasFiles() || !t.Stopped() {
			result.Summary += " export_task copies the project later."
		}
		return result, nil
	}
	result.Out = in.Out
	return result, nil
}

type exportInput struct {
	TaskID string `json:"task_id"`
	Out    string `json:"out" doc:"The absolute path of a new or empty folder"`
}

func exportTaskTool() offer {
	return tool[exportInput, outcome]{
		name: "export_task", title: "Copy a task's project to a folder", effect: adds, isLocalOnly: true,
		description: "Copy the project of a task that has stopped, as it is now, to a new or empty folder on this machine. Returns the task's verdict too.",
		run: func(c *call, ctx context.Context, in exportInput) (outcome, error) {
			t, err := c.Engine.Get(ctx, in.TaskID)
			if err = cmp.Or(err, checkOut(in.Out)); err != nil {
				return outcome{}, err
			}
			result := outcomeOf(t)
			result.Out = in.Out
			return result, c.export(ctx, t.ID, in.Out)
		},
	}
}

func checkOut(out string) error {
	if err := checkAbsolute("out", out); err != nil {
		return err
	}
	return workspaces.CheckExport(out)
}

func (c *call) export(ctx context.Context, id, out string) error {
	project, err := c.Engine.SettledProject(ctx, id)
	if err != nil {
		return err
	}
	return project.Export(out)
}
