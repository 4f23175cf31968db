<!-- One frame serves every layout, so that the editor and the panes keep their state when it changes. -->
<script lang="ts">
  import { innerHeight, innerWidth } from 'svelte/reactivity/window';
  import EditorArea from '../editor/EditorArea.svelte';
  import { Split } from '../kit';
  import { areas } from './areas.svelte';
  import Dock from './Dock.svelte';
  import { layout, type Region } from './layout.svelte';
  import { LAYOUTS } from './layouts';
  import type { DockName } from './registry';

  const width = $derived(innerWidth.current ?? 0);
  const height = $derived(innerHeight.current ?? 0);

  /** Each layout remembers sizes of its own. */
  const splitId = (dock: DockName) => (layout.name === 'write' ? dock : `${layout.name}.${dock}`);

  function hiddenOf(first: Region[], second: Region[]) {
    if (!first.some(layout.isOpen)) return 'first';
    return second.some(layout.isOpen) ? null : 'second';
  }
</script>

{#snippet dock(name: DockName)}
  {#if areas.areLoaded}<Dock {name} />{/if}
{/snippet}

{#snippet editorOverBottom()}
  <Split
    id={splitId('bottom')}
    direction="column"
    sized="second"
    initial={Math.round(height * 0.3)}
    hide={hiddenOf(['center'], ['bottom'])}
  >
    {#snippet first()}<EditorArea />{/snippet}
    {#snippet second()}{@render dock('bottom')}{/snippet}
  </Split>
{/snippet}

{#snippet middle()}
  <Split
    id={splitId('top')}
    direction="column"
    initial={Math.round(height * 0.5)}
    hide={hiddenOf(['top'], ['center', 'bottom'])}
    second={editorOverBottom}
  >
    {#snippet first()}{@render dock('top')}{/snippet}
  </Split>
{/snippet}

{#snippet middleAndRight()}
  <Split
    id={splitId('right')}
    sized="second"
    initial={Math.round(width * 0.33)}
    min={260}
    hide={hiddenOf(['top', 'center', 'bottom'], ['right'])}
    first={middle}
  >
    {#snippet second()}{@render dock('right')}{/snippet}
  </Split>
{/snippet}

<div class="fill" data-layout={layout.name}>
  <Split
    id={splitId('side')}
    initial={LAYOUTS[layout.name].sideWidth(width)}
    min={170}
    hide={hiddenOf(['side'], ['top', 'center', 'bottom', 'right'])}
    second={middleAndRight}
  >
    {#snippet first()}{@render dock('side')}{/snippet}
  </Split>
</div>
