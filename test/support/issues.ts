/** Made-up issues in the shape of a REST API's, the same on every run. */

const WORDS =
  "the cache request fails when a token expires and retry loop never ends after upgrade on linux with large files in queue worker timeout should be configurable instead of fixed default value see logs below".split(
    " ",
  );

export function issues(count: number, seed = 1) {
  let state = seed;
  const next = (below: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
  const words = (length: number) => Array.from({ length }, () => WORDS[next(WORDS.length)]).join(" ");
  const nodeId = (prefix: string) =>
    `${prefix}_${Buffer.from(Array.from({ length: 12 }, () => next(256))).toString("base64url")}`;
  const time = () =>
    new Date(Date.UTC(2026, 0, 1) + next(20_000_000) * 1000).toISOString().replace(".000", "");
  const repository = "https://api.example.com/repos/acme/widgets";
  const user = () => {
    const id = 1000 + next(12);
    const url = `https://api.example.com/users/dev${id}`;
    const lists = [
      "followers",
      "following",
      "gists",
      "starred",
      "subscriptions",
      "organizations",
      "repos",
      "events",
    ];
    return {
      login: `dev${id}`,
      id,
      node_id: nodeId("U"),
      avatar_url: `https://avatars.example.com/u/${id}?v=4`,
      gravatar_id: "",
      url,
      html_url: `https://example.com/dev${id}`,
      ...Object.fromEntries(lists.map((list) => [`${list}_url`, `${url}/${list}`])),
      type: "User",
      site_admin: false,
    };
  };
  const label = () => {
    const name = ["bug", "docs", "performance", "needs-triage"][next(4)];
    return {
      id: 5000 + next(900),
      node_id: nodeId("LA"),
      url: `${repository}/labels/${name}`,
      name,
      color: "d73a4a",
      default: false,
    };
  };
  return Array.from({ length: count }, (_, index) => {
    const number = 900 - index;
    const url = `${repository}/issues/${number}`;
    return {
      url,
      repository_url: repository,
      labels_url: `${url}/labels{/name}`,
      comments_url: `${url}/comments`,
      events_url: `${url}/events`,
      html_url: `https://example.com/acme/widgets/issues/${number}`,
      id: 2_000_000_000 + next(90_000_000),
      node_id: nodeId("I"),
      number,
      title: words(5 + next(5)),
      user: user(),
      labels: Array.from({ length: next(3) }, label),
      state: next(4) === 0 ? "closed" : "open",
      locked: false,
      assignee: next(3) === 0 ? user() : null,
      milestone: null,
      comments: next(20),
      created_at: time(),
      updated_at: time(),
      closed_at: null,
      author_association: "CONTRIBUTOR",
      body: words(20 + next(80)),
      reactions: { url: `${url}/reactions`, total_count: next(5), "+1": next(4), "-1": 0, heart: next(2) },
      timeline_url: `${url}/timeline`,
    };
  });
}

export const SEVEN_FIELDS = [
  "number",
  "title",
  "state",
  "user.login",
  "labels[].name",
  "comments",
  "updated_at",
];

export function sevenFields({
  number,
  title,
  user,
  labels,
  state,
  comments,
  updated_at,
}: ReturnType<typeof issues>[number]) {
  return {
    number,
    title,
    user: { login: user.login },
    labels: labels.map(({ name }) => ({ name })),
    state,
    comments,
    updated_at,
  };
}

export function textResult(text: string) {
  return { content: [{ type: "text", text }] };
}

export function jsonResult(value: unknown, indent?: number) {
  return textResult(JSON.stringify(value, null, indent));
}
