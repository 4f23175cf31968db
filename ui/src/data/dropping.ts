import type { Dropped } from '../api/types';
import { layout } from '../app/layout.svelte';
import { workspace } from '../app/workspace.svelte';

/** In the Data layout, a dropped sheet or script is added to the sample data. Elsewhere it is opened. */
export const isForData = ({ data }: Dropped) => data.length > 0 && workspace.current !== null && layout.name === 'data';
