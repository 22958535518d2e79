/** The value at `x` of the line through the origin, each (`marks[i]`, `values[i]`), and (`end`, `whole`). */
export function interpolate(
  marks: number[],
  values: number[],
  end: number,
  whole: number,
  x: number,
): number {
  let [fromX, fromY] = [0, 0];
  for (let i = 0; i <= values.length; i++) {
    const [toX, toY] = i < values.length ? [marks[i] ?? end, values[i] ?? whole] : [end, whole];
    if (x <= toX) return fromY + ((toY - fromY) * (x - fromX)) / (toX - fromX);
    [fromX, fromY] = [toX, toY];
  }
  return whole;
}
