"""Holds a two-turn tool conversation through each API of the vendors' clients, and prints each final answer.

The clients take their base URLs and keys from the environment. The name of the model says how it was called.
"""

import json

import anthropic
import openai

SYSTEM = "Be brief."
QUESTION = {"role": "user", "content": "Weather in Zürich and Oslo?"}
TOOL = {"name": "weather", "description": "Tells the weather."}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}


def weather(arguments):
    return "Sun in " + arguments["city"]


def chat(client, model):
    messages = [{"role": "system", "content": SYSTEM}, QUESTION]
    request = {"model": model, "tools": [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]}

    def ask():
        if not model.endswith("stream"):
            return client.chat.completions.create(messages=messages, **request).choices[0].message
        options = {"include_usage": True}
        with client.chat.completions.stream(messages=messages, stream_options=options, **request) as stream:
            return stream.get_final_completion().choices[0].message

    reply = ask()
    messages.append(reply)
    for call in reply.tool_calls:
        result = weather(json.loads(call.function.arguments))
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return ask().content


def responses(client, model):
    request = {"model": model, "instructions": SYSTEM, "tools": [{"type": "function", **TOOL, "parameters": SCHEMA}]}

    def ask(**history):
        if not model.endswith("stream"):
            return client.responses.create(**history, **request)
        with client.responses.stream(**history, **request) as stream:
            return stream.get_final_response()

    reply = ask(input=QUESTION["content"])
    results = [
        {"type": "function_call_output", "call_id": item.call_id, "output": weather(json.loads(item.arguments))}
        for item in reply.output
        if item.type == "function_call"
    ]
    if "chained" in model:
        return ask(input=results, previous_response_id=reply.id).output_text
    return ask(input=[QUESTION, *reply.output, *results]).output_text


def messages(client, model):
    history = [QUESTION]
    request = {"model": model, "max_tokens": 100, "system": SYSTEM, "tools": [{**TOOL, "input_schema": SCHEMA}]}

    def ask():
        if not model.endswith("stream"):
            return client.messages.create(messages=history, **request)
        with client.messages.stream(messages=history, **request) as stream:
            return stream.get_final_message()

    reply = ask()
    results = [
        {"type": "tool_result", "tool_use_id": block.id, "content": weather(block.input)}
        for block in reply.content
        if block.type == "tool_use"
    ]
    history += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return ask().content[0].text


def main():
    gpt, claude = openai.OpenAI(max_retries=0), anthropic.Anthropic(max_retries=0)
    for mode in ("whole", "stream"):
        print(chat(gpt, f"chat-{mode}"))
        print(responses(gpt, f"responses-{mode}"))
        print(responses(gpt, f"responses-chained-{mode}"))
        print(messages(claude, f"messages-{mode}"))


if __name__ == "__main__":
    main()
