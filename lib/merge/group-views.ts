import { firstId, identityOf, type View } from "./view";

/**
 * Divides views into calls, whatever their order. Views that share an id are one call. A parent joins just
 * one of its children, the one with the least id, so that siblings stay separate calls.
 */
export function groupViews(views: View[]): View[][] {
  const leaders = new Map<string, string>();
  const find = (start: string): string => {
    let id = start;
    for (let next = leaders.get(id)!; next !== id; next = leaders.get(id)!) {
      leaders.set(id, leaders.get(next)!);
      id = next;
    }
    return id;
  };
  const join = (a: string, b: string) => leaders.set(find(a), find(b));

  for (const view of views) for (const id of view.sighting.ids) leaders.set(id, id);
  for (const view of views) for (const id of view.sighting.ids) join(id, firstId(view));

  const children = new Map<string, string>();
  for (const view of views) {
    const { parent } = view.sighting;
    if (parent === undefined || !leaders.has(parent)) continue;
    const leader = find(parent);
    const child = firstId(view);
    if (leader !== find(child) && child <= (children.get(leader) ?? child)) children.set(leader, child);
  }
  for (const [parent, child] of children) join(child, parent);

  const calls = new Map<string, View[]>();
  for (const view of views) {
    const leader = find(firstId(view));
    const call = calls.get(leader);
    if (call) call.push(view);
    else calls.set(leader, [view]);
  }
  return Array.from(calls.values(), (call) => (call.length > 1 ? innermostFirst(call) : call));
}

/** A fixed order, in which the end of a chain leads: it is the server itself rather than a gateway before it. */
function innermostFirst(call: View[]): View[] {
  const parents = new Set(call.map(({ sighting }) => sighting.parent));
  const order = (view: View) =>
    `${Number(view.sighting.ids.some((id) => parents.has(id)))}${identityOf(view)}`;
  return call
    .map((view) => ({ view, order: order(view) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ view }) => view);
}
