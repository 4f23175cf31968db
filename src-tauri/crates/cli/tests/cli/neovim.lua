-- Mends trip.xml through Neovim's own client, and prints what it is shown on the way.

local PATIENCE = 60000

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function session()
  local id = vim.lsp.start_client({ name = 'modectl', cmd = { os.getenv('MODECTL'), 'lsp' }, root_dir = vim.fn.getcwd() })
  vim.lsp.buf_attach_client(0, id)

  local function ask(method, more)
    local params = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), more)
    return assert(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, PATIENCE)[id].result, method)
  end

  assert(vim.wait(PATIENCE, function() return #errors() == 1 end), 'no error was shown')
  local found = errors()[1]
  io.stdout:write(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col), '\n')
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })

  io.stdout:write(ask('completion', {})[1].label, '\n')

  local range = vim.lsp.util.make_range_params(0, 'utf-16').range
  local fix = ask('codeAction', { range = range, context = { diagnostics = {} } })[1]
  io.stdout:write(fix.title, '\n')
  vim.lsp.util.apply_workspace_edit(fix.edit, 'utf-16')
  assert(vim.wait(PATIENCE, function() return #errors() == 0 end), 'the error stayed')

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.util.apply_workspace_edit(ask('rename', { newName = '城市' }), 'utf-16')
  local edits = ask('formatting', { options = { tabSize = 4, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), 'utf-16')
  vim.cmd('write')
end

local ok, problem = pcall(session)
if not ok then
  io.stderr:write(problem, '\n')
end
vim.cmd(ok and 'qall!' or 'cquit')
