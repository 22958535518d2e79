import { createCarry, type Splitter, type SplitterOutput, TOO_LONG } from "./splitter";

/** For a binary format whose whole input is one record. */
export function splitWhole(output: SplitterOutput): Splitter {
  const carry = createCarry();
  return {
    push: carry.add,
    end() {
      if (carry.isEmpty()) return;
      const whole = carry.take(Buffer.alloc(0));
      if (whole) output.line(whole, 1);
      else output.reject(1, TOO_LONG);
    },
  };
}
