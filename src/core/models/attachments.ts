import { extname } from 'node:path';
import { InputError } from '../errors.ts';
import { readBytes, readText } from '../text/files.ts';
import { MB } from '../text/units.ts';
import type { Image } from './types.ts';

const MAX_FILE_BYTES = 4 * MB;
const MAX_IMAGE_BYTES = 10 * MB;

const IMAGE_TYPES = new Map([
  ['.png', 'image/png'],
  ['.jpg', 'image/jpeg'],
  ['.jpeg', 'image/jpeg'],
  ['.gif', 'image/gif'],
  ['.webp', 'image/webp'],
]);

export function readAttachedText(path: string): string {
  const text = readText(path, MAX_FILE_BYTES) ?? missing(path);
  if (text.includes('\0')) throw new InputError(`${path} is not UTF-8 text`, 'For a picture, use --image.');
  return text;
}

export function readImage(path: string): Image {
  const bytes = readBytes(path, MAX_IMAGE_BYTES) ?? missing(path);
  const mimeType = IMAGE_TYPES.get(extname(path).toLowerCase());
  if (!mimeType)
    throw new InputError(`${path} is not an image that models can see`, 'Use a PNG, JPEG, GIF or WebP file.');
  return { mimeType, base64: bytes.toString('base64') };
}

function missing(path: string): never {
  throw new InputError(`${path} does not exist`);
}
