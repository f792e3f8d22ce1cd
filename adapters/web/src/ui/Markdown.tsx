import { Marked, type MarkedToken, type Token, type Tokens } from 'marked'
import { Fragment, useMemo, type ReactNode } from 'react'
import { visible } from '../lib/visible'
import { LongText, Text } from './Text'

// Whatever could load, lead elsewhere or hide text is never recognised, and so shows as it was written.
const never = () => undefined
const reader = new Marked({ breaks: true, tokenizer: { html: never, tag: never, def: never, link: never, reflink: never, autolink: never, url: never } })
const longest = 12_000
const deepest = 12

function read(text: string): Token[] | undefined {
  try {
    return text.length <= longest ? reader.lexer(visible(text)) : undefined
  } catch {
    return undefined // nested beyond the stack
  }
}

export function Markdown({ children: text }: { children: string }): ReactNode {
  const tokens = useMemo(() => read(text), [text])
  return (
    <div className={tokens ? 'markdown' : 'plain'} dir="auto">
      {tokens ? all(tokens, 0) : <LongText>{text}</LongText>}
    </div>
  )
}

const all = (tokens: Token[], depth: number): ReactNode => tokens.map((token, i) => <Fragment key={i}>{one(token as MarkedToken, depth + 1)}</Fragment>)

function one(token: MarkedToken, depth: number): ReactNode {
  switch (depth > deepest ? undefined : token.type) {
    case 'space':
      return null
    case 'br':
      return <br />
    case 'hr':
      return <hr />
    case undefined:
      return <Text>{token.raw}</Text>
  }
  const inner = 'tokens' in token && token.tokens ? all(token.tokens, depth) : <Text>{'text' in token ? token.text : token.raw}</Text>
  switch (token.type) {
    case 'paragraph':
      return <p>{inner}</p>
    case 'heading':
      return <p className="heading">{inner}</p>
    case 'blockquote':
      return <blockquote>{inner}</blockquote>
    case 'strong':
      return <strong>{inner}</strong>
    case 'em':
      return <em>{inner}</em>
    case 'del':
      return <Text>{token.raw}</Text>
    case 'codespan':
      return <code>{inner}</code>
    case 'code':
      return (
        <pre>
          {token.lang && <small><Text>{token.lang}</Text></small>}
          {inner}
        </pre>
      )
    case 'list': {
      const items = token.items.map((item, i) => <li key={i}>{all(item.tokens, depth)}</li>)
      return token.ordered ? <ol start={token.start || 0}>{items}</ol> : <ul>{items}</ul>
    }
    case 'table':
      return table(token, depth)
    default:
      return inner
  }
}

const words = (text: string) => text.replace(/[\s|:\\-]/g, '')

function table({ header, rows, raw }: Tokens.Table, depth: number): ReactNode {
  // Markdown drops the cells that a row has beyond its header's.
  if (words([header, ...rows].flat().map((cell) => cell.text).join('')) !== words(raw)) return <pre><Text>{raw}</Text></pre>
  return (
    <table>
      <thead>
        <tr>{header.map((cell, i) => <th key={i}>{all(cell.tokens, depth)}</th>)}</tr>
      </thead>
      <tbody>
        {rows.map((row, i) => <tr key={i}>{row.map((cell, j) => <td key={j}>{all(cell.tokens, depth)}</td>)}</tr>)}
      </tbody>
    </table>
  )
}
