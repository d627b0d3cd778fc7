/** The types of number that a safetensors file of a static model holds: their width, and how to read one. */
export const NUMBER_TYPES = {
  I8: { bytes: 1, read: (view: DataView, at: number) => view.getInt8(at) },
  I32: { bytes: 4, read: (view: DataView, at: number) => view.getInt32(at, true) },
  I64: { bytes: 8, read: (view: DataView, at: number) => Number(view.getBigInt64(at, true)) },
  F16: { bytes: 2, read: (view: DataView, at: number) => fromHalf(view.getUint16(at, true)) },
  F32: { bytes: 4, read: (view: DataView, at: number) => view.getFloat32(at, true) },
  F64: { bytes: 8, read: (view: DataView, at: number) => view.getFloat64(at, true) },
};

export type NumberType = keyof typeof NUMBER_TYPES;

export function readNumbers(bytes: Uint8Array, type: NumberType): Float32Array {
  const { bytes: width, read } = NUMBER_TYPES[type];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const numbers = new Float32Array(bytes.length / width);
  for (let i = 0; i < numbers.length; i++) numbers[i] = read(view, i * width);
  return numbers;
}

/** Node reads 16-bit floats only from version 24. */
function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  const size = exponent === 0 ? fraction / 2 ** 24 : ((0x400 + fraction) * (1 << (exponent - 1))) / 2 ** 24;
  return bits & 0x8000 ? -size : size;
}
