import mcpd

mcpd.init()
with mcpd.agent("hello", input="Where is my order?") as run:
    run.set(output="It arrives on Tuesday.")
