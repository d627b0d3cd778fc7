import { constants, existsSync } from 'node:fs';
import { extname } from 'node:path';
import { InputError } from '../errors.ts';
import { mayAccess, readBytes } from '../text/files.ts';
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
  const text = new TextDecoder().decode(readAttachment(path, MAX_FILE_BYTES));
  if (text.includes('\0')) throw new InputError(`${path} is not UTF-8 text`, 'For a picture, use --image.');
  return text;
}

export function readImage(path: string): Image {
  const bytes = readAttachment(path, MAX_IMAGE_BYTES);
  const mimeType = IMAGE_TYPES.get(extname(path).toLowerCase());
  if (!mimeType)
    throw new InputError(`${path} is not an image that models can see`, 'Use a PNG, JPEG, GIF or WebP file.');
  return { mimeType, base64: bytes.toString('base64') };
}

function readAttachment(path: string, maxBytes: number): Buffer {
  if (!existsSync(path)) throw new InputError(`${path} does not exist`);
  const bytes = mayAccess(path, constants.R_OK) && readBytes(path, maxBytes);
  if (!bytes) throw new InputError(`${path} can't be read`, 'Check that you may read it.');
  return bytes;
}
