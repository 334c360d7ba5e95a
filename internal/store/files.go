package store

import (
	"context"
	"database/sql"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// TaskFile is one file of a workspace, as a shared database keeps it. Stamp changes whenever the file does.
type TaskFile struct {
	TaskID, Path string `gorm:"primaryKey"`
	Stamp        string
	Data         []byte
}

// Add stores a file that the task does not have yet.
func (f TaskFile) Add(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO task_files (task_id, path, stamp, data) VALUES ($1, $2, $3, $4)", f.TaskID, f.Path, f.Stamp, f.Data)
	return err
}

// Stamps returns those of a task's files, by their paths.
func (s *Store) Stamps(ctx context.Context, taskID string) (map[string]string, error) {
	return stamps(s.in(ctx), taskID)
}

func stamps(db *gorm.DB, taskID string) (map[string]string, error) {
	var files []TaskFile
	err := db.Select("path", "stamp").Where("task_id = ?", taskID).Find(&files).Error
	byPath := map[string]string{}
	for _, file := range files {
		byPath[file.Path] = file.Stamp
	}
	return byPath, err
}

// File returns one of a task's files. It has no Stamp if it is gone.
func (s *Store) File(ctx context.Context, taskID, path string) (file TaskFile, _ error) {
	err := s.in(ctx).Where("task_id = ? AND path = ?", taskID, path).Limit(1).Find(&file).Error
	return file, err
}

// ChangeFiles stores what read gives for each path that plan returns, all or nothing; a file with no Stamp is removed. Plan sees
// the task and the stamps that are stored, and may change the task's Work.
func (s *Store) ChangeFiles(ctx context.Context, taskID string, plan func(*Record, map[string]string) ([]string, error), read func(path string) TaskFile) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		record, err := getToChange(tx, taskID)
		if err != nil {
			return err
		}
		var paths []string
		stored, err := stamps(tx, taskID)
		if err == nil {
			paths, err = plan(&record, stored)
		}
		for i := 0; err == nil && i < len(paths); i++ {
			file := read(paths[i])
			if file.TaskID, file.Path = taskID, paths[i]; file.Stamp == "" {
				err = tx.Delete(&file).Error
			} else {
				err = tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&file).Error
			}
		}
		if err != nil {
			return err
		}
		return tx.Select("work").Where("id = ?", taskID).Updates(&row{Work: record.Work}).Error
	})
}
