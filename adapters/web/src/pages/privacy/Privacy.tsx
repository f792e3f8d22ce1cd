import type { ReactNode } from 'react'
import { Page } from '../../ui/Page'
import { Person } from './Person'
import { Rules } from './Rules'
import { Trial } from './Trial'

export default function Privacy(): ReactNode {
  return (
    <Page title="Privacy">
      <Person />
      <div className="columns top">
        <Rules />
        <Trial />
      </div>
    </Page>
  )
}
