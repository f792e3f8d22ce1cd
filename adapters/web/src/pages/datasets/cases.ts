import { api } from '../../api'
import { asMessages } from '../../conversation/messages'
import { oneLine, parseJson, pretty } from '../../lib/json'

export const readsOfCases = [api.listDatasetItems, api.getDataset, api.listDatasets]

/** The last thing said, for a payload in one cell. */
export function gist(value: unknown, role: 'user' | 'assistant'): string {
  if (value == null) return ''
  const said = asMessages(value, role).filter((message) => message.role === role).flatMap(({ parts }) => parts).findLast((part) => part.type === 'text')
  return said?.type === 'text' ? said.text : oneLine(value)
}

/** What a field that takes text or JSON holds. */
export function fromField(text: string): unknown {
  if (text.trim() === '') return undefined
  try {
    return parseJson(text)
  } catch {
    return text
  }
}

/** A string that would read back as something else is shown in quotes. */
export const toField = (value: unknown): string => (value == null ? '' : typeof value === 'string' && fromField(value) === value && !value.includes('\r') ? value : pretty(value))
