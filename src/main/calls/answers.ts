import type { Service } from '../../service/service.ts'
import type { CallName, Calls } from '../../shared/calls.ts'
import type { Dialogs } from '../dialogs.ts'

/** One feature's share of the window's calls. */
export type Answers<Results> = (shell: { service: Service; dialogs: Dialogs }) => Pick<Calls, keyof Results & CallName>
