import { UserError } from "@/lib/errors";
import { hash53 } from "@/lib/hash";
import { type CopyProgress, copyProgress, readState, STATE_KIND } from "@/lib/store/state";
import type { Block, Document, ReadTx, Store, WriteTx } from "@/lib/store/store";

const DOCUMENTS_PER_STEP = 2000;

export interface Counts {
  blocks: number;
  /** Calls that are stored one by one, which leaves out those past the retention period. */
  calls: number;
  documents: number;
}

/**
 * Copies one snapshot of `from` into an empty store, and checks the counts. Each step records its progress in the
 * target, so a second run carries on; if the source has changed meanwhile, it starts over.
 */
export function copyStore(from: Store, to: Store, report: (step: string) => void): Promise<Counts> {
  return from.read(async (source) => {
    const blocks = await source.blocks();
    const fingerprint = hash53(JSON.stringify([await readState(source), blocks]));
    const progress = await to.write((tx) => prepare(tx, fingerprint));

    for (const block of blocks.slice(progress.blocks)) {
      const parts = await source.parts([block.id], "all");
      progress.blocks++;
      await to.write(async (tx) => {
        await tx.addBlock(block, parts);
        await copyProgress.put(tx, "copy", progress);
      });
      report(`${progress.blocks} of ${blocks.length} blocks`);
    }
    let documents = 0;
    for await (const [kind, page] of documentPages(source)) {
      if (kind !== STATE_KIND) await to.write((tx) => tx.putDocuments(kind, page));
      documents += page.length;
      report(`${documents} documents`);
    }

    const wanted = { ...countBlocks(blocks), documents: await source.countDocuments() };
    // The state comes last: until it is there, the target refuses to be used.
    return to.write(async (tx) => {
      await copyProgress.delete(tx, ["copy"]);
      await tx.putDocuments(STATE_KIND, await source.listDocuments(STATE_KIND));
      const found = { ...countBlocks(await tx.blocks()), documents: await tx.countDocuments() };
      if (JSON.stringify(found) !== JSON.stringify(wanted)) {
        throw new UserError(
          `The copy holds ${JSON.stringify(found)}, not ${JSON.stringify(wanted)}. Copy again into an empty database.`,
        );
      }
      return found;
    });
  });
}

function countBlocks(blocks: Block[]) {
  return {
    blocks: blocks.length,
    calls: blocks.reduce((sum, { kind, calls }) => sum + (kind === "summary" ? 0 : calls), 0),
  };
}

async function prepare(tx: WriteTx, fingerprint: number): Promise<CopyProgress> {
  const earlier = await copyProgress.get(tx, "copy");
  const blocks = await tx.blocks();
  if (!earlier && (blocks.length > 0 || (await tx.documentKinds()).length > 0)) {
    throw new UserError(
      "The target database is not empty. Copy into a new one, so that nothing is overwritten.",
    );
  }
  // Documents can change without the fingerprint, so they are always copied anew.
  for await (const [kind, page] of documentPages(tx))
    await tx.deleteDocuments(
      kind,
      page.map(({ key }) => key),
    );
  const progress = earlier?.fingerprint === fingerprint ? earlier : { fingerprint, blocks: 0 };
  if (progress !== earlier) await tx.removeBlocks(blocks.map(({ id }) => id));
  await copyProgress.put(tx, "copy", progress);
  return progress;
}

async function* documentPages(tx: ReadTx): AsyncGenerator<[kind: string, page: Document[]]> {
  for (const kind of await tx.documentKinds()) {
    for (let from: string | undefined = ""; from !== undefined; ) {
      const page: Document[] = await tx.listDocuments(kind, { from, limit: DOCUMENTS_PER_STEP + 1 });
      from = page.splice(DOCUMENTS_PER_STEP)[0]?.key;
      yield [kind, page];
    }
  }
}
