// The column that is being written. It outlasts a look at a cell, another grid or another layout.
import type { Variant, Wording } from '../../api/types';
import { t } from '../../app';
import { ask } from '../../kit';

/** A grid's file. With none, one is made, for these cases or else all. */
export interface Home {
  file: string | null;
  cases?: string;
}

export interface Draft {
  home: Home;
  /** The key of the column that it changes. */
  column: string | null;
  variant: Variant;
  wording: Wording | null;
}

class Drafts {
  current = $state<Draft | null>(null);
  /** Whether the form is beside the grid, rather than a cell. */
  isInFront = $state(false);
  #opened = '';

  /** False if the user would rather keep the one that is open. */
  async open({ home: { file, cases }, ...rest }: Draft) {
    this.isInFront = true;
    if (this.current && JSON.stringify(this.current) !== this.#opened && !(await mayDiscard())) return false;
    this.#opened = JSON.stringify({ home: { file, cases }, ...rest });
    this.current = JSON.parse(this.#opened) as Draft;
    return true;
  }

  close() {
    [this.current, this.isInFront] = [null, false];
  }
}

const mayDiscard = () =>
  ask({
    title: t('放弃正在编辑的列？', 'Discard the column that you are editing?'),
    message: t('它的修改还没有保存。', 'Its changes are not saved.'),
    choices: [{ value: true, label: t('放弃', 'Discard'), variant: 'danger' }],
  });

export const drafts = new Drafts();
