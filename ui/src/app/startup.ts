// Imported first, so that Rust answers while the rest of the script runs.
import { start } from '../api/app';

export const startup = start();

if (navigator.userAgent.includes('Linux')) document.documentElement.dataset.os = 'linux';
