import { expect, test } from '@playwright/test'
import { entriesOf } from '../../src/conversation/entries'
import { firstCause, stepsOf, unfolded } from '../../src/pages/trace/tree'
import { seeded } from './random'

const span = (fields) => ({ name: 'step', type: 'generic', status: 'ok', started_at: '2026-01-01T00:00:00Z', usage: null, cost_usd: null, ...fields })
const call = (input, output, more = {}) => span({ type: 'model_generation', input, output, ...more })
const text = (role, content) => ({ role, parts: [{ type: 'text', content }] })
const script = (spans) => entriesOf(spans).flatMap(({ role, pieces }) => pieces.map((piece) => `${role}: ${piece.text ?? `${piece.name}(${JSON.stringify(piece.given)}) ${piece.told?.value ?? piece.span?.output}`}`))

test('any parent links, cycles too, give each span one row and lose no cost', () => {
  const random = seeded(3)
  for (let round = 0; round < 200; round++) {
    const size = 1 + random(30)
    const steps = stepsOf(Array.from({ length: size }, (_, id) => span({ span_id: String(id), parent_span_id: String(random(size + 2)), cost_usd: 1 })))
    const roots = steps.filter((step) => !step.parent)
    expect([new Set(steps.map((step) => step.span)).size, steps.length, roots.reduce((sum, root) => sum + root.cost, 0)]).toEqual([size, size, size])
    expect(unfolded(steps, new Set(roots.map((root) => root.span.span_id))).map(({ span }) => span.span_id)).toEqual(roots.map(({ span }) => span.span_id))
  }
})

test('the cause of a failure is the deepest of the first failing steps', () => {
  const failed = (span_id, parent_span_id) => span({ span_id, parent_span_id, status: 'error' })
  expect(firstCause(stepsOf([failed('root'), failed('a', 'root'), failed('a1', 'a'), failed('b', 'root')]))?.span.span_id).toBe('a1')
})

test('a conversation is told once, in order, however often its words repeat', () => {
  const random = seeded(4)
  for (let round = 0; round < 200; round++) {
    const [history, spans, expected] = [[], [], []]
    for (let turn = random(6); turn >= 0; turn--) {
      const [question, answer] = [['yes', 'no'][random(2)], ['Sure?', 'Done.'][random(2)]]
      history.push(text('user', question))
      expected.push(`user: ${question}`)
      for (let tools = random(3); tools > 0; tools--) {
        const [id, given, result] = [random(2) ? `call-${history.length}` : undefined, random(2), `r${random(2)}`]
        const asked = { role: 'assistant', parts: [{ type: 'tool_call', id, name: 'look', arguments: given }] }
        spans.push(call([...history], [asked]))
        history.push(asked, { role: 'tool', parts: [{ type: 'tool_call_response', id, response: result }] })
        expected.push(`assistant: look(${given}) ${result}`)
      }
      spans.push(call([...history], [text('assistant', answer)]))
      history.push(text('assistant', answer))
      expected.push(`assistant: ${answer}`)
    }
    expect(script(spans)).toEqual(expected)
  }
})

test("a chat completion's own messages, plain strings and traces with no model call all read", () => {
  const asked = { role: 'assistant', content: null, tool_calls: [{ id: '1', function: { name: 'look', arguments: '{"a":1}' } }] }
  expect(script([call([{ role: 'user', content: 'Hi' }, asked, { role: 'tool', tool_call_id: '1', content: 'found' }], 'Here.')])).toEqual(['user: Hi', 'assistant: look({"a":1}) found', 'assistant: Here.'])
  expect(script([span({ type: 'agent_run', input: 'Hi', output: 'Bye' }), span({ type: 'tool_call', name: 'look', input: 1, output: 2 })])).toEqual(['user: Hi', 'tool: look(1) 2', 'assistant: Bye'])
  expect(script([span({ type: 'retrieval', name: 'find', input: 1, output: 2 }), call('Hi', 'Bye')])).toEqual(['user: Hi', 'retrieval: find(1) 2', 'assistant: Bye'])
})
