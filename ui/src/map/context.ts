import { createContext } from 'svelte';
import type { MapNode, MapVisit } from '../api/types';

export interface Diagram {
  visit(node: MapNode): MapVisit | undefined;
  /** A turn is shown, and it did not come here. */
  isPassedOver(node: MapNode): boolean;
  activate(node: MapNode): void;
}

export const [getDiagram, setDiagram] = createContext<Diagram>();
