@echo off
rem windows.cmd RALRUN ARTIFACT: checks that this PC enforces smoke.ral. Build the artifact anywhere:
rem   ralc build --base tests/ports/smoke/smoke.ral --target windows --relocatable -o smoke.ralx
setlocal
if "%~2"=="" (echo usage: %0 RALRUN ARTIFACT & exit /b 2)
set "ralrun=%~f1"
set "artifact=%~f2"
set "root=%TEMP%\ral-smoke-%RANDOM%"
set failed=0
mkdir "%root%"
if errorlevel 1 exit /b 2
pushd "%root%"
mkdir shown hidden work\keys work\open
for %%f in (shown\file hidden\file work\keys\secret work\keys\frozen) do echo text> %%f

call :expect allows type shown\file
call :expect allows type work\keys\frozen
call :expect allows copy /y shown\file work\open\file
call :expect allows mkdir work\open\new
call :expect refuses type hidden\file
call :expect refuses type work\keys\secret
call :expect refuses type WORK\KEYS\SECRET
call :expect refuses copy /y work\open\file shown\new
call :expect refuses copy /y work\open\file work\keys\frozen
call :expect refuses move work\keys work\open\moved

"%ralrun%" --cwd . "%artifact%" -- whoami >nul 2>&1
if "%errorlevel%"=="126" (echo ok refuses whoami) else (echo FAILED refuses whoami& set failed=1)

popd
rmdir /s /q "%root%"
exit /b %failed%

rem :expect allows^|refuses COMMAND...: the launcher's own statuses, from 125 on, are neither.
:expect
"%ralrun%" --cwd . "%artifact%" -- cmd /d /c %2 %3 %4 %5 >"%root%\log" 2>&1
set outcome=allows
if errorlevel 1 set outcome=refuses
if errorlevel 125 set outcome=nothing
if not "%errorlevel:~0,1%"=="-" if "%outcome%"=="%1" (echo ok %*& exit /b 0)
echo FAILED %*
if not "%outcome%"=="allows" type "%root%\log"
set failed=1
exit /b 0
