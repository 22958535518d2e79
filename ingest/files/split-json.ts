import { LF } from "./split-lines";
import { createCarry, type Splitter, type SplitterOutput, TOO_LONG } from "./splitter";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const NOT_AN_OBJECT = "holds something other than JSON objects";

/** White space, brackets, commas and the bytes of a byte-order mark. */
const BETWEEN_OBJECTS = new Set(Buffer.from(" \t\r\n[],\ufeff"));

/**
 * Gives each outermost JSON object with the line on which it starts: a pretty-printed document, several of them, or
 * the items of an array, which therefore can be of any length.
 */
export function splitJson(output: SplitterOutput): Splitter {
  const carry = createCarry();
  let line = 1;
  let startLine = 0;
  let strayLine = 0;
  let depth = 0;
  let inString = false;
  let escaped = false;

  function give(last: Buffer): void {
    const whole = carry.isEmpty() ? last : carry.take(last);
    if (whole) output.line(whole, startLine);
    else output.reject(startLine, `${TOO_LONG}; save the rows as a JSON array or as JSON Lines`);
  }

  return {
    push(chunk) {
      let start = 0;
      for (let i = 0; i < chunk.length; i++) {
        const byte = chunk[i] as number;
        if (byte === LF) {
          line++;
          // No string holds a line break, so a missing quote spoils only its own object.
          inString = escaped = false;
        } else if (escaped) escaped = false;
        else if (inString) {
          if (byte === BACKSLASH) escaped = true;
          else if (byte === QUOTE) inString = false;
        } else if (byte === OPEN_OBJECT) {
          if (depth++ === 0) [start, startLine] = [i, line];
        } else if (depth > 0 && byte === CLOSE_OBJECT) {
          if (--depth === 0) give(chunk.subarray(start, i + 1));
        } else {
          inString = byte === QUOTE;
          if (depth === 0 && strayLine !== line && !BETWEEN_OBJECTS.has(byte)) {
            strayLine = line;
            output.reject(line, NOT_AN_OBJECT);
          }
        }
      }
      if (depth > 0) carry.add(chunk.subarray(start));
    },
    end() {
      if (depth > 0) give(Buffer.alloc(0));
      [line, strayLine, depth, inString, escaped] = [1, 0, 0, false, false];
    },
  };
}
