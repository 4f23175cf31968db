import { untrack } from 'svelte';
import { editBreakpoints, listBreakpoints } from '../api/debug';
import type { BreakpointEdit, BreakpointsView } from '../api/types';
import { describe, failedWith, latest, menuItemOf, t, workspace } from '../app';
import { editor } from '../editor';
import { type MenuItem, toast } from '../kit';

class Breakpoints {
  view = $state.raw<BreakpointsView>({ locs: [], onFinding: false, onError: false, muted: false });

  readonly #refresh = latest(async () => {
    if (!workspace.current) return;
    const { locs, muted } = (this.view = await listBreakpoints());
    const [kind, title] = [muted ? 'disabled' : 'breakpoint', t('断点', 'Breakpoint')] as const;
    editor.setGutterMarks(
      'breakpoints',
      locs.map((loc) => ({ loc, kind, title })),
    );
  });

  async edit(edit: BreakpointEdit) {
    try {
      await editBreakpoints(edit);
    } catch (error) {
      if (!failedWith(error, 'no-breakpoint-here')) throw error;
      toast(describe(error));
    }
    await this.#refresh();
  }

  async toggleAtCursor() {
    const { file, cursor } = editor;
    if (file) await this.edit({ kind: 'line', file, offset: cursor.offset });
  }

  menu(): MenuItem[] {
    const { onFinding, onError, muted } = this.view;
    const option = (id: string, checked: boolean) => Object.assign(menuItemOf(id), { icon: undefined, checked });
    return [
      menuItemOf('debug.breakpoint'),
      'separator',
      option('debug.onFinding', onFinding),
      option('debug.onError', onError),
      option('debug.mute', muted),
      'separator',
      menuItemOf('debug.clear'),
    ];
  }

  connect() {
    editor.onGutterClick(({ file, from }) => void this.edit({ kind: 'line', file, offset: from }));
    $effect.root(() => {
      $effect(() => {
        void workspace.settled;
        untrack(() => void this.#refresh());
      });
    });
  }
}

export const breakpoints = new Breakpoints();
