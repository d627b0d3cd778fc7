import { UnavailableError } from '../errors.ts';

/** What a tree declares can't be installed, and that is the tree's doing. */
export class InstallFailed extends UnavailableError {
  constructor(
    readonly command: string,
    readonly code: number | null,
    readonly output: string,
  ) {
    super(`${command} failed`);
  }
}
