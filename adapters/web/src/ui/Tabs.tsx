import { Tabs as Radix } from 'radix-ui'
import type { ReactNode } from 'react'

export interface Tab {
  id: string
  label: string
  content: ReactNode
}

/** Arrow keys only move the focus, because opening a tab may be an audited read. */
export function Tabs({ label, tabs, value, onChange }: { label: string; tabs: Tab[]; value?: string; onChange: (id: string) => void }): ReactNode {
  return (
    <Radix.Root className="tabs" activationMode="manual" value={(tabs.find((tab) => tab.id === value) ?? tabs[0])?.id} onValueChange={onChange}>
      <Radix.List aria-label={label}>
        {tabs.map((tab) => <Radix.Trigger key={tab.id} value={tab.id}>{tab.label}</Radix.Trigger>)}
      </Radix.List>
      {tabs.map((tab) => <Radix.Content key={tab.id} value={tab.id}>{tab.content}</Radix.Content>)}
    </Radix.Root>
  )
}
