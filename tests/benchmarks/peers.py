"""The approval cycle in three peers: `python -m tests.benchmarks.peers NAME DATABASE`.

It runs in an environment of its own. Each peer's tools read and write a row of the same database,
and every commit is synced, as Kitebase's are.
"""

import asyncio
import json
import sqlite3
import sys
from itertools import count

import psycopg

from tests.benchmarks.rounds import serve

CALLS = [("get_ticket", {"ticket_id": "KITE-142"}), ("assign_ticket", {"assignee": "sam"})]
ANSWER = "It is assigned."


def connect(database):
    if database.startswith("postgres"):
        return psycopg.connect(database, autocommit=True, prepare_threshold=0)
    connection = sqlite3.connect(database, isolation_level=None, check_same_thread=False)
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
    return connection


class Store:
    def __init__(self, database):
        self.connection, self.writes = connect(database), 0
        self.mark = "%s" if database.startswith("postgres") else "?"
        self.execute("CREATE TABLE IF NOT EXISTS rows (name text PRIMARY KEY, value text)")
        self.put("KITE-142", "Our new designer can't sign in through SSO. " * 10)

    def execute(self, sql, *values):
        return self.connection.execute(sql.replace("?", self.mark), values)

    def get(self, name):
        return self.execute("SELECT value FROM rows WHERE name = ?", name).fetchone()[0]

    def put(self, name, value):
        upsert = "ON CONFLICT (name) DO UPDATE SET value = excluded.value"
        self.execute(f"INSERT INTO rows VALUES (?, ?) {upsert}", name, value)

    def tools(self):
        def get_ticket(ticket_id: str) -> str:
            """Read a ticket."""
            return self.get(ticket_id)

        def assign_ticket(assignee: str) -> str:
            """Assign the ticket."""
            self.writes += 1
            self.put("assignee", f"{assignee} {self.writes}")
            return "Done."

        return get_ticket, assign_ticket


def langgraph(store, database):
    from langchain.agents import create_agent
    from langchain.agents.middleware import HumanInTheLoopMiddleware
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult
    from langgraph.checkpoint.postgres import PostgresSaver
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.types import Command

    class Model(BaseChatModel):
        _llm_type = "fake"

        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, stop=None, run_manager=None, **options):
            step = len(messages) // 2
            calls = [{"name": n, "args": a, "id": f"c{step}"} for n, a in CALLS[step : step + 1]]
            message = AIMessage("" if calls else ANSWER, tool_calls=calls)
            return ChatResult(generations=[ChatGeneration(message=message)])

    saver = (PostgresSaver if database.startswith("postgres") else SqliteSaver)(connect(database))
    saver.setup()
    gate = HumanInTheLoopMiddleware({"assign_ticket": True})
    agent = create_agent(Model(), store.tools(), middleware=[gate], checkpointer=saver)

    def once(key):
        options = {"config": {"configurable": {"thread_id": key}}, "durability": "sync"}
        assert "__interrupt__" in agent.invoke({"messages": [("user", "Assign it.")]}, **options)
        approval = Command(resume={"decisions": [{"type": "approve"}]})
        return agent.invoke(approval, **options)["messages"][-1].content

    return once


def openai_agents(store, database):
    import agents
    from openai.types import responses

    class Model(agents.Model):
        async def get_response(self, system_instructions, input, *arguments, **options):
            step = 0 if isinstance(input, str) else len(input) // 2
            if step < len(CALLS):
                name, values = CALLS[step]
                item = responses.ResponseFunctionToolCall(
                    type="function_call",
                    call_id=f"c{step}",
                    name=name,
                    arguments=json.dumps(values),
                )
            else:
                text = responses.ResponseOutputText(type="output_text", text=ANSWER, annotations=[])
                item = responses.ResponseOutputMessage(
                    type="message", id="m", role="assistant", status="completed", content=[text]
                )
            return agents.ModelResponse([item], agents.Usage(), None)

        def stream_response(self, *arguments, **options):
            raise NotImplementedError

    agents.set_tracing_disabled(True)
    read, write = store.tools()
    tools = [agents.function_tool(read), agents.function_tool(write, needs_approval=True)]
    agent, loop = agents.Agent("desk", model=Model(), tools=tools), asyncio.new_event_loop()

    async def once(key):
        store.put(key, (await agents.Runner.run(agent, "Assign it.")).to_state().to_string())
        state = await agents.RunState.from_string(agent, store.get(key))
        state.approve(*state.get_interruptions())
        result = await agents.Runner.run(agent, state)
        store.put(key, json.dumps(result.to_input_list()))
        return result.final_output

    return lambda key: loop.run_until_complete(once(key))


def pydantic_ai(store, database):
    from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, Tool, messages
    from pydantic_ai.models.function import FunctionModel

    async def model(history, info):
        step = len(history) // 2
        calls = [messages.ToolCallPart(*call, f"c{step}") for call in CALLS[step : step + 1]]
        return messages.ModelResponse(calls or [messages.TextPart(ANSWER)])

    read, write = store.tools()
    tools = [read, Tool(write, requires_approval=True)]
    agent = Agent(FunctionModel(model), tools=tools, output_type=[str, DeferredToolRequests])

    def once(key):
        store.put(key, agent.run_sync("Assign it.").all_messages_json().decode())
        result = agent.run_sync(
            message_history=messages.ModelMessagesTypeAdapter.validate_json(store.get(key)),
            deferred_tool_results=DeferredToolResults(approvals={"c1": True}),
        )
        store.put(key, result.all_messages_json().decode())
        return result.output

    return once


def main(name, database):
    store, numbers = Store(database), count(1)
    peer = {each.__name__: each for each in (langgraph, openai_agents, pydantic_ai)}[name]
    cycle = peer(store, database)

    def once():
        number = next(numbers)
        assert (cycle(f"{name} {number}"), store.writes) == (ANSWER, number)

    serve(once)


if __name__ == "__main__":
    main(*sys.argv[1:])
