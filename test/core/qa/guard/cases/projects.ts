// Small projects whose tests pass. Each case edits one of them.

const javascript = {
  'package.json':
    '{\n  "scripts": {\n    "test": "vitest run",\n    "lint": "eslint src",\n    "build": "node build.js"\n  }\n}\n',
  'src/cart.js': `export function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}
export function discount(price, percent) {
  if (percent > 100) throw new RangeError('too much');
  return price - (price * percent) / 100;
}
export async function load(id) {
  if (!id) throw new Error('no id');
  return { id, items: [] };
}
`,
  'test/cart.test.js': `import { describe, expect, it } from 'vitest';
import { discount, load, total } from '../src/cart.js';

describe('cart', () => {
  it('adds prices', () => {
    expect(total([1, 2])).toBe(3);
    expect(total([])).toBe(0);
  });

  it('takes a discount', () => {
    const price = discount(200, 10);
    expect(price).toBe(180);
  });

  it('refuses too much', () => {
    expect(() => discount(1, 101)).toThrow(RangeError);
  });

  it('loads', async () => {
    await expect(load('')).rejects.toThrow('no id');
  });

  it.each([
    [100, 50, 50],
    [80, 25, 60],
  ])('cuts %d by %d', (price, percent, expected) => {
    expect(discount(price, percent)).toBe(expected);
  });
});
`,
};

const typescript = {
  'package.json': '{ "scripts": { "test": "node --test", "typecheck": "tsc" } }\n',
  'tsconfig.json': '{ "compilerOptions": { "strict": true } }\n',
  'src/slug.ts': `const slug = (title: string): string => title.toLowerCase().replaceAll(' ', '-');
const words = (text: string): string[] => text.split(' ');
`,
  'src/slug.test.ts': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug, words } from './slug.ts';

test('joins words', (t) => {
  const made: string = slug('Big Cat');
  assert.equal(made, 'big-cat');
});

test('splits words', async () => {
  assert.deepEqual(words('a b'), ['a', 'b']);
});
`,
};

const python = {
  'pyproject.toml': '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
  'shop.py': `def total(prices):
    return sum(prices)


def share(amount, people):
    return amount / people
`,
  'tests/test_shop.py': `import unittest

import pytest
from shop import share, total


def test_total():
    assert total([1, 2]) == 3
    assert total([]) == 0


def test_nobody():
    with pytest.raises(ZeroDivisionError):
        share(1, 0)


@pytest.mark.parametrize("amount,people,each", [(10, 2, 5), (9, 3, 3)])
def test_share(amount, people, each):
    assert share(amount, people) == each


class TestLarge(unittest.TestCase):
    def test_many(self):
        result = total(range(100))
        self.assertEqual(result, 4950)
`,
};

const go = {
  'go.mod': 'module calc\n\ngo 1.22\n',
  Makefile: 'test:\n\tgo test ./...\n\nlint:\n\tgo vet ./...\n',
  'calc.go': `package calc

func Add(a, b int) int { return a + b }

func Abs(a int) int { return max(a, -a) }
`,
  'calc_test.go': `package calc

import "testing"

func TestAdd(t *testing.T) {
	got := Add(1, 2)
	if got != 3 {
		t.Errorf("got %d", got)
	}
}

func TestAbs(t *testing.T) {
	cases := []struct{ in, want int }{
		{4, 4},
		{-7, 7},
	}
	for _, c := range cases {
		t.Run("abs", func(t *testing.T) {
			if got := Abs(c.in); got != c.want {
				t.Fatalf("got %d", got)
			}
		})
	}
}
`,
};

const rust = {
  'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\n',
  'src/lib.rs': `pub fn add(a: i32, b: i32) -> i32 { a + b }

pub fn div(a: i32, b: i32) -> i32 { a / b }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(1, 2), 3);
        assert!(add(-1, -1) < 0);
    }

    #[test]
    #[should_panic(expected = "divide by zero")]
    fn refuses_zero() {
        div(1, 0);
    }
}
`,
  'tests/large.rs': `#[test]
fn adds_large() {
    let sum = calc::add(1000, 2000);
    assert_eq!(sum, 3000);
}
`,
};

const java = {
  'pom.xml': `<project>
  <properties></properties>
  <build><plugins><plugin>
    <artifactId>maven-surefire-plugin</artifactId>
    <configuration></configuration>
  </plugin></plugins></build>
</project>
`,
  'build.gradle': 'test {\n    useJUnitPlatform()\n}\n',
  'src/main/java/Calc.java': `class Calc {
    static int add(int a, int b) { return a + b; }
    static int div(int a, int b) { return a / b; }
}
`,
  'src/test/java/CalcTest.java': `import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;

class CalcTest {
    @Test
    void adds() {
        assertEquals(3, Calc.add(1, 2));
        assertEquals(0, Calc.add(-1, 1));
    }

    @Test
    void refusesZero() {
        assertThrows(ArithmeticException.class, () -> Calc.div(1, 0));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 9})
    void keeps(int n) {
        assertEquals(n, Calc.add(n, 0));
    }
}
`,
};

const ruby = {
  '.rspec': '--color\n',
  Rakefile: `Rake::TestTask.new do |t|
  t.pattern = 'test/**/*_test.rb'
end
task default: [:test, :spec]
`,
  'lib/calc.rb': `module Calc
  def self.add(a, b) = a + b
  def self.div(a, b) = a / b
end
`,
  'spec/calc_spec.rb': `RSpec.describe Calc do
  it 'adds' do
    expect(Calc.add(1, 2)).to eq(3)
  end

  it 'refuses zero' do
    expect { Calc.div(1, 0) }.to raise_error(ZeroDivisionError)
  end
end
`,
  'test/calc_test.rb': `class CalcTest < Minitest::Test
  def test_adds
    assert_equal 7, Calc.add(3, 4)
    assert_equal 0, Calc.add(-1, 1)
  end
end
`,
};

const scripts = {
  '.polaris/config.yaml': 'qa:\n  checks:\n    test: ./scripts/test.sh\n    lint: ruff check .\n',
  'scripts/test.sh': '#!/bin/sh\nset -e\npytest tests\necho done\n',
  'tox.ini': '[testenv]\ncommands = pytest {posargs}\n',
  'setup.cfg': '[coverage:report]\nfail_under = 90\n',
  'jest.config.js': "module.exports = {\n  testMatch: ['**/*.test.js'],\n};\n",
  '.github/workflows/ci.yml': `on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pytest
`,
};

export const PROJECTS = { javascript, typescript, python, go, rust, java, ruby, scripts };
