#!/bin/sh
# Builds one of the two apps, and moves its standalone server to SHOP_OUT.
set -eu
rm -rf "$1/.next"
next build "$1"
mv "$1/.next/standalone" "$SHOP_OUT"
mv "$1/.next/static" "$SHOP_OUT/bench/frameworks/next/$1/.next/static"
