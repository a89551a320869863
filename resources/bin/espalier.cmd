@echo off
"%~dp0..\node\bin\node.exe" "%~dp0..\programs\cli.js" %*
