-- Edits scripts/a.sh and SKILL.md as a user would, and prints what Neovim showed.
local seen = {}

local function await(what, condition)
  assert(vim.wait(60000, condition, 20), 'no ' .. what .. ' in ' .. vim.inspect(vim.diagnostic.get(0)))
end

local function findings()
  return vim.tbl_map(function(found)
    return { found.code, vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] }
  end, vim.diagnostic.get(0))
end

local function open(file)
  vim.cmd.edit(file)
  await('server', function() return vim.bo.omnifunc:find('lsp') ~= nil end)
end

local function act(title)
  local count = #findings()
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
  await(title, function() return #findings() == count - 1 end)
end

open('scripts/a.sh')
vim.api.nvim_buf_set_lines(0, 1, 2, false, { "echo '😀é'; echo $1", 'touch out/x' })
await('findings', function() return #findings() == 2 end)
seen.findings = findings()

vim.api.nvim_win_set_cursor(0, { 3, 1 })
vim.cmd.normal('K')
await('hover', function() return #vim.api.nvim_list_wins() == 2 end)
seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]), 0, -1, false)

act('Raise the tier to `change` (unsafe)')
vim.api.nvim_win_set_cursor(0, { 2, 0 })
act('Quote the expansion')
seen.script = vim.api.nvim_buf_get_lines(0, 0, -1, false)

open('SKILL.md')
seen.tier = vim.fn.getline(5)
vim.api.nvim_buf_set_lines(0, 5, 5, false, { '  lucia.execution: ' })
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 5, character = 19 } }
local items = client:request_sync('textDocument/completion', place, 60000, 0).result
seen.completions = vim.tbl_map(function(item) return item.label end, items)

io.stdout:write(vim.json.encode(seen))
