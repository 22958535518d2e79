import { CsvError, parse } from "csv-parse/sync";

export const DELIMITERS = [",", ";", "\t", "|"];

/** The cells of one record, or nothing if it ends inside quotes. */
export function cellsOf(record: string, delimiter: string): string[] | undefined {
  const pieces = record.split(delimiter).map((piece) => piece.trim());
  if (!record.includes('"')) return pieces;
  // Most quotes are around plain text, and starting the parser for each record is slow.
  if (pieces.every((piece) => /^("[^"]*"|[^"]*)$/.test(piece))) {
    return pieces.map((piece) => (piece[0] === '"' ? piece.slice(1, -1).trim() : piece));
  }
  try {
    const [cells = []] = parse(record, {
      delimiter,
      relax_quotes: true,
      ltrim: delimiter !== "\t",
      record_delimiter: "\0\0",
    });
    return cells.map((cell) => cell.trim());
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}
