// Line breaks and tabs show as themselves, and so do the joiners and selectors that make up an emoji.
const ordinary = String.raw`[\n\t]|\r\n|(?<=\p{Extended_Pictographic})\uFE0F|\uFE0F\u20E3|(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D\p{Extended_Pictographic}`
const unseen = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`
const hidden = new RegExp(`(?!${ordinary})${unseen}`, 'gu')
const allHidden = new RegExp(String.raw`(?!\n)${unseen}`, 'gu')

const spelled = (character: string) => `[U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}]`

/** Spells out the characters that take no room or that reorder their neighbours. */
export const visible = (text: string): string => text.replace(hidden, spelled)

/** The same for text that is to be approved, where only a line feed is ordinary. */
export const allVisible = (text: string): string => text.replace(allHidden, spelled)
