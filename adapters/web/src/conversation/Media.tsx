import type { ReactNode } from 'react'
import { compact } from '../lib/format'
import { Text } from '../ui/Text'

// SVG is left out: it is a document, and can hide text.
const images = /^image\/(png|jpeg|gif|webp|avif)$/
const sounds = /^audio\/(wav|mpeg|mp3|ogg|webm|flac)$/

/** Bytes that came within a message. Redaction may have cut them short, and then they are only named. */
export function Media({ mime, base64 }: { mime: string; base64: string }): ReactNode {
  const source = /[^A-Za-z0-9+/=]/.test(base64) ? undefined : `data:${mime};base64,${base64}`
  if (source && images.test(mime)) return <img src={source} alt="An image in this message" />
  if (source && sounds.test(mime)) return <audio src={source} controls aria-label="A sound in this message" />
  return <p className="well muted"><Text>{mime || 'A file'}</Text>, {source ? `${compact(base64.length * 0.75)} bytes` : 'cut short before it was stored'}</p>
}
