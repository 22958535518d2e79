import { InvalidArgumentError, Option } from "commander";

export function portOption(usual: number): Option {
  return new Option("--port <number>", "the port to listen on; 0 picks a free one")
    .default(usual)
    .argParser((value) => {
      if (!/^\d+$/.test(value) || Number(value) > 65_535)
        throw new InvalidArgumentError("Give a number from 0 to 65535.");
      return Number(value);
    });
}
