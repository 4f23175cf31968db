import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [svelte({ configFile: false, compilerOptions: { runes: true } })],
  clearScreen: false,
  logLevel: 'warn',
  server: { strictPort: true },
  build: {
    outDir: process.env.MODE_STUDIO_UI_DIR ?? 'dist',
    emptyOutDir: true,
    target: ['safari17', 'chrome120'],
    modulePreload: { polyfill: false },
    // Each request crosses two processes, so all that start-up needs is one script and one stylesheet.
    cssCodeSplit: false,
    rolldownOptions: {
      output: {
        // A script that is all ASCII is read at one byte a character, and parses faster.
        charset: 'ascii',
        codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] },
      },
    },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
});
