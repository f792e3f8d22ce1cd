import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import { Refusal, send, signIn } from './api'
import type { Session } from './types'

const readSession = () => send<Session>('GET', '/session')

export const useSession = (): UseQueryResult<Session> => useQuery({ queryKey: ['session'], queryFn: readSession })

/** Answers mfa_required by sending the person for a second factor, unless they have just given one. */
export async function stepUp(error: unknown): Promise<never> {
  if (!(error instanceof Refusal) || error.code !== 'mfa_required') throw error
  if ((await readSession()).fresh_mfa) {
    throw new Refusal(error.code, 'You gave a second factor, but the exchanged token does not show it. The identity provider must carry auth_time, and acr or amr, through token exchange.')
  }
  return signIn({ step_up: '1' })
}
