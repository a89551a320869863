import { Component, type ReactNode } from 'react'
import { Empty } from '../components/states.tsx'

/** A fault in one step leaves the others, and the way to them, in place. */
export class StepBoundary extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false }

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true }
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children
    return <Empty title="This step could not be shown">Nothing is lost. Go to another step and come back.</Empty>
  }
}
