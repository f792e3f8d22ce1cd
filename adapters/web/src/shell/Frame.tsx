import { Menu } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import logo from './logo.svg'

export function Frame({ sidebar, children }: { sidebar: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="frame">
      <a className="skip" href="#content">Skip to content</a>
      {sidebar}
      <main id="content" tabIndex={-1}>{children}</main>
    </div>
  )
}

/** On a phone, the links fold into a menu. */
export function SidebarFrame({ brand, children }: { brand: (logo: ReactNode) => ReactNode; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <header className={`sidebar ${open ? 'open' : ''}`}>
      {brand(<img src={logo} alt="" />)}
      <button className="icon menu" aria-label="Menu" aria-expanded={open} onClick={() => setOpen(!open)}><Menu aria-hidden /></button>
      <nav aria-label="Pages" onClick={() => setOpen(false)}>{children}</nav>
    </header>
  )
}

export function NavGroup({ heading, children }: { heading: string; children: ReactNode }): ReactNode {
  return <div role="group" aria-label={heading}><span aria-hidden>{heading}</span>{children}</div>
}
