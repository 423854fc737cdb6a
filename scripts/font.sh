#!/usr/bin/env bash
# Makes internal/hanzi/hanzi.ttf: the 6,763 characters of GB 2312 and its punctuation, from WenQuanYi Micro Hei.
set -euo pipefail
cd "$(dirname "$0")/.."
source=/usr/share/fonts/truetype/wqy/wqy-microhei.ttc
{ [ -e "$source" ] && /usr/bin/python3 -c 'import fontTools'; } || bash scripts/install.sh fonts-wqy-microhei python3-fonttools

wanted=$(/usr/bin/python3 -c '
rows = [0xA1, 0xA3, *range(0xB0, 0xF8)]
print("".join(bytes([row, cell]).decode("gb2312", "ignore") for row in rows for cell in range(0xA1, 0xFF)))')
/usr/bin/python3 -m fontTools.subset "$source" --font-number=0 --text="$wanted" --unicodes=20-7e,a0-ff,3b2,2013-2026,2192 \
  --no-hinting --notdef-outline --layout-features= --name-IDs='*' --output-file=internal/hanzi/hanzi.ttf
