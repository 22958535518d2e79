import { GIF } from "image-size/types/gif";
import { JPG } from "image-size/types/jpg";
import { PNG } from "image-size/types/png";
import { WEBP } from "image-size/types/webp";
import { familyOf } from "./families";

export interface Pixels {
  width: number;
  height: number;
}

/** The formats that models accept. */
const FORMATS = [PNG, JPG, GIF, WEBP];
/** A JPEG's size comes after its metadata, which can hold a thumbnail and a colour profile. */
const HEADER_BASE64_CHARS = 1 << 20;
/** An image that cannot be read is priced as a common screenshot. */
const ASSUMED: Pixels = { width: 1280, height: 720 };

export function pixelsOf(base64: string): Pixels {
  const bytes = Buffer.from(base64.slice(0, HEADER_BASE64_CHARS), "base64");
  try {
    const size = FORMATS.find((format) => format.validate(bytes))?.calculate(bytes);
    return size && size.width > 0 && size.height > 0 ? { width: size.width, height: size.height } : ASSUMED;
  } catch {
    return ASSUMED;
  }
}

/** By the providers' vision guides, at OpenAI's `high` detail. The factor of 1.2 is the one reported for GPT-5.2. */
export function imageTokens(pixels: Pixels, model: string): number {
  const { family } = familyOf(model);
  if (family === "claude-4.7") return patches(pixels, 28, 2576, 4784);
  if (family === "claude-4.6") return patches(pixels, 28, 1568, 1568);
  const small = /-(mini|nano)\b/.exec(model)?.[1];
  if (small) return Math.ceil(patches(pixels, 32, 2048, 1536) * (small === "mini" ? 1.62 : 2.46));
  if (/gpt-4/.test(model)) return 85 + 170 * tiles(pixels);
  return Math.ceil(patches(pixels, 32, 2048, 2500) * 1.2);
}

/** The patches that cover the largest copy of the image that fits both limits. */
function patches({ width, height }: Pixels, patchPx: number, maxEdgePx: number, maxPatches: number): number {
  const long = Math.max(width, height);
  const aspect = Math.min(width, height) / long;
  for (let edge = Math.min(long, maxEdgePx); ; edge--) {
    const count = Math.ceil(edge / patchPx) * Math.ceil(Math.max(1, Math.round(edge * aspect)) / patchPx);
    if (count <= maxPatches) return count;
  }
}

function tiles({ width, height }: Pixels): number {
  const scale = Math.min(1, 2048 / Math.max(width, height), 768 / Math.min(width, height));
  const across = (px: number) => Math.max(1, Math.ceil(Math.round(px * scale) / 512));
  return across(width) * across(height);
}
