import { oneLine, pretty } from './json'

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(content), download: name })
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}

export const jsonFile = (value: unknown): Blob => new Blob([pretty(value), '\n'], { type: 'application/json' })

// A spreadsheet runs a cell that starts with one of these, in either width. One that splits on semicolons or tabs starts cells there too.
const formulaStart = /(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g

function cell(value: unknown): string {
  if (value == null) return ''
  if (typeof value === 'number') return String(value)
  return `"${oneLine(value).replace(formulaStart, "$1'").replaceAll('"', '""')}"`
}

/** The byte order mark tells Excel that the text is UTF-8. */
export function csv(rows: object[]): string {
  const names = [...new Set(rows.flatMap((row) => Object.keys(row)))]
  return '\uFEFF' + [names, ...rows.map((row) => names.map((name): unknown => Reflect.get(row, name)))].map((cells) => cells.map(cell).join(',') + '\r\n').join('')
}
