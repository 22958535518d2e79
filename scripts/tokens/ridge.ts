// biome-ignore-all lint/style/noNonNullAssertion: every index comes from the matrix itself

/** Rows of (column, value) pairs, end to end. */
export interface SparseMatrix {
  starts: Int32Array;
  columns: Int32Array;
  values: Float32Array;
  width: number;
}

export function sparseMatrix(rows: Map<number, number>[], width: number): SparseMatrix {
  const starts = new Int32Array(rows.length + 1);
  for (const [index, row] of rows.entries()) starts[index + 1] = starts[index]! + row.size;
  const columns = new Int32Array(starts[rows.length]!);
  const values = new Float32Array(columns.length);
  for (const [index, row] of rows.entries()) {
    columns.set([...row.keys()], starts[index]);
    values.set([...row.values()], starts[index]);
  }
  return { starts, columns, values, width };
}

export function multiply({ starts, columns, values }: SparseMatrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(starts.length - 1);
  for (let row = 0; row < product.length; row++) {
    let sum = 0;
    for (let at = starts[row]!, end = starts[row + 1]!; at < end; at++)
      sum += values[at]! * vector[columns[at]!]!;
    product[row] = sum;
  }
  return product;
}

export function multiplyTransposed(
  { starts, columns, values, width }: SparseMatrix,
  vector: Float64Array,
): Float64Array {
  const product = new Float64Array(width);
  for (let row = 0; row < vector.length; row++) {
    const factor = vector[row]!;
    if (factor === 0) continue;
    for (let at = starts[row]!, end = starts[row + 1]!; at < end; at++)
      product[columns[at]!]! += values[at]! * factor;
  }
  return product;
}

const TOLERANCE = 0.002;

/**
 * Solves `(covariance + I) x = target` by conjugate gradients, which is ridge regression in its dual form.
 * Each residual is made orthogonal to all before it; left to rounding, the solver needs many times the steps.
 */
export function solveRidge(
  covariance: (vector: Float64Array) => Float64Array,
  target: Float64Array,
): Float64Array {
  const solution = new Float64Array(target.length);
  const residual = target.slice();
  const earlier: Float64Array[] = [];
  let direction = target.slice();
  let size = dot(residual, residual);
  while (size > TOLERANCE * target.length && earlier.length < target.length) {
    earlier.push(residual.map((value) => value / Math.sqrt(size)));
    const image = covariance(direction);
    addScaled(image, direction, 1);
    const step = size / dot(direction, image);
    addScaled(solution, direction, step);
    addScaled(residual, image, -step);
    for (const unit of earlier) addScaled(residual, unit, -dot(residual, unit));
    const growth = dot(residual, residual) / size;
    direction = direction.map((value, index) => residual[index]! + growth * value);
    size *= growth;
  }
  return solution;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index]! * b[index]!;
  return sum;
}

function addScaled(to: Float64Array, from: Float64Array, factor: number): void {
  for (let index = 0; index < to.length; index++) to[index]! += factor * from[index]!;
}
