# For each file that is named on standard input, prints its commands as PowerShell's own parser sees them. It runs none.
using namespace System.Management.Automation.Language

foreach ($path in $input) {
    $tree = [Parser]::ParseFile($path, [ref]$null, [ref]$null)
    $commands = $tree.FindAll({ $args[0] -is [CommandAst] }, $true)
    ConvertTo-Json -Compress @($commands | ForEach-Object { "$($_.Extent.StartLineNumber) $($_.CommandElements.Count)" })
}
