<script lang="ts">
  import Preview from './Preview.svelte';
</script>

<Preview pane="chat" />
