#!/bin/sh
# Prints the HTML report's page as a C array. A line {{file}} of page.html becomes that file. The
# scripts are joined into one module, so their one-line imports and their `export`s are dropped.
set -eu
cd "$(dirname "$0")/../src/report/page"

page() {
    while IFS= read -r line; do
        name=${line#"{{"}
        name=${name%"}}"}
        case $line in
        "{{vendor/"*"}}") cat "$name" ;;
        "{{"*"}}") sed -e '/^import /d' -e 's/^export //' "$name" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done <page.html
}

text=$(page)
echo 'const unsigned char REPORT_PAGE[] = {'
printf '%s\n' "$text" | od -An -v -tu1 | sed -e 's/[0-9][0-9]*/&,/g' -e 's/ //g'
echo '0};'
