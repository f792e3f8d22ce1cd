import { CircleHelp, KeySquare, Link2, LogOut, OctagonX, Server, Smartphone, Wrench, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { useChange } from '../api/hooks'
import { Frame, NavGroup, SidebarFrame } from '../shell/Frame'
import logo from '../shell/logo.svg'
import { Loaded, Problem } from '../ui/States'
import { Text } from '../ui/Text'
import { Emergency } from './admin/Emergency'
import { Explain } from './admin/Explain'
import { ServerPage } from './admin/server/ServerPage'
import { Servers } from './admin/Servers'
import { Systems } from './admin/Systems'
import { send } from './api'
import { Message, SignedOut } from './Message'
import { useSession } from './session'
import type { Session } from './types'
import { Authenticator } from './user/Authenticator'
import { Catalog } from './user/Catalog'
import { ConfirmationPage } from './user/ConfirmationPage'
import { Connections } from './user/Connections'

// Each link loads a page anew, as the returns from the provider and from a system must anyway.
const here = location.pathname.replace(/^\/portal\/?|\/$/g, '')
const isAdminPage = here.startsWith('admin')

const pages: [RegExp, (name: string) => ReactNode][] = [
  [/^$/, () => <Catalog />],
  [/^connections(?:\/([\w-]+))?$/, (system) => <Connections wanted={system} />],
  [/^authenticator$/, () => <Authenticator />],
  [/^confirmations\/([\w-]+)$/, (id) => <ConfirmationPage id={id} />],
  [/^admin(?:\/servers)?$/, () => <Servers />],
  [/^admin\/servers\/([\w-]+)$/, (system) => <ServerPage system={system} />],
  [/^admin\/systems$/, () => <Systems />],
  [/^admin\/emergency$/, () => <Emergency />],
  [/^admin\/explain$/, () => <Explain />],
]

type Links = [path: string, label: string, icon: LucideIcon][]
const forUsers: Links = [['', 'Tools', Wrench], ['connections', 'Connections', Link2], ['authenticator', 'Authenticator', Smartphone]]
const forAdmins: Links = [['admin/servers', 'Servers', Server], ['admin/systems', 'Systems', KeySquare], ['admin/emergency', 'Emergency', OctagonX], ['admin/explain', 'Explain', CircleHelp]]

export function Portal(): ReactNode {
  return here === 'problem' || here === 'signed-out' ? <main className="alone"><img src={logo} alt="" /><SignedOut problem={here === 'problem'} /></main> : <SignedIn />
}

function SignedIn(): ReactNode {
  const session = useSession()
  return <Frame sidebar={<Sidebar session={session.data} />}><Loaded query={session}>{pageFor}</Loaded></Frame>
}

function pageFor({ admin }: Session): ReactNode {
  if (isAdminPage && !admin) return <Message title="For administrators">These pages are for members of the group mcp-platform-admin.</Message>
  const [pattern, page] = pages.find(([path]) => path.test(here)) ?? []
  return page?.(pattern?.exec(here)?.[1] ?? '') ?? <Message title="Not found">There is no page at this address.</Message>
}

function Sidebar({ session }: { session?: Session }): ReactNode {
  const signOut = useChange(async () => {
    await send('POST', '/logout')
    location.assign('/portal/signed-out')
  })
  const links = (group: Links) => group.map(([path, label, Icon]) => {
    const current = path ? here.startsWith(path) : here === ''
    return <a key={path} href={`/portal/${path}`} className={current ? 'active' : undefined} aria-current={current ? 'page' : undefined}><Icon aria-hidden />{label}</a>
  })
  return (
    <SidebarFrame brand={(mark) => <a href="/portal/" className="brand">{mark}Gateway</a>}>
      <NavGroup heading="Yours">{links(forUsers)}</NavGroup>
      {session?.admin && <NavGroup heading="Administration">{links(forAdmins)}</NavGroup>}
      {session && (
        <div className="foot">
          <Problem error={signOut.error} />
          <button onClick={() => signOut.mutate(undefined)}><LogOut aria-hidden />Sign out</button>
          <small className="clip"><Text>{session.name}</Text></small>
        </div>
      )}
    </SidebarFrame>
  )
}
