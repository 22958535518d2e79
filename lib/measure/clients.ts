export interface ClientProfile {
  id: string;
  label: string;
  usualModel: string;
}

export const CLIENTS: ClientProfile[] = [
  { id: "claude-code", label: "Claude Code", usualModel: "claude-sonnet-5-5" },
];

/** The profile for a client's id or for the name that it gives itself. An unknown client is taken as Claude Code. */
export function clientProfile(client: string | null | undefined): ClientProfile {
  return CLIENTS.find(({ id }) => id === client) ?? CLIENTS[0]!;
}
