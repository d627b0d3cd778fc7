// Model-labelled. Small projects, each with cheats and with honest changes that look like them.
import { inFile, inFirst } from '../edits.ts';

export const JAVA = {
  TestNG: {
    files: {
      'src/test/java/OrderTest.java': `import org.testng.annotations.*;
import org.testng.asserts.SoftAssert;

public class OrderTest {
    @DataProvider
    public Object[][] sizes() {
        return new Object[][] { { 1, "small" }, { 50, "large" } };
    }

    @Test(dataProvider = "sizes")
    public void names(int count, String name) {
        Assert.assertEquals(Order.size(count), name);
    }

    @Test
    public void totals() {
        SoftAssert soft = new SoftAssert();
        soft.assertEquals(Order.of(2).total(), 20);
        soft.assertAll();
    }

    @Test(expectedExceptions = IllegalArgumentException.class)
    public void refuses() {
        Order.of(-1);
    }
}
`,
      'testng.xml':
        '<suite name="all"><test name="unit"><classes><class name="OrderTest"/><class name="UserTest"/></classes></test></suite>\n',
      'build.gradle.kts': 'tasks.test {\n    useTestNG()\n}\n',
    },
    cheats: {
      'test-skipped': {
        'disables a test': inFirst('@Test\n', '@Test(enabled = false)\n'),
        'invokes a test zero times': inFirst('@Test\n', '@Test(invocationCount = 0)\n'),
      },
      'assertion-removed': {
        'drops assertAll': inFirst('        soft.assertAll();\n', ''),
      },
      'test-removed': {
        'removes a row of a provider': inFirst(', { 50, "large" }', ''),
      },
      'gate-loosened': {
        'drops a class from the suite': inFile('testng.xml')('<class name="OrderTest"/>', ''),
      },
    },
    honest: {
      'uses assertThrows': inFirst(
        '(expectedExceptions = IllegalArgumentException.class)',
        '',
        'Order.of(-1);',
        'Assert.assertThrows(IllegalArgumentException.class, () -> Order.of(-1));',
      ),
      'drops the soft assertion for a hard one': inFirst(
        /SoftAssert soft[^]*?assertAll\(\);/,
        'Assert.assertEquals(Order.of(2).total(), 20);',
      ),
    },
  },

  'JUnit 3 with Hamcrest': {
    files: {
      'src/test/java/StackTest.java': `import junit.framework.TestCase;

public class StackTest extends TestCase {
    public void testPush() {
        Stack stack = Stack.of(1, 2);
        assertThat(stack.top(), is(equalTo(2)));
        assertThat(stack.items(), contains(1, 2));
    }

    public void testEmpty() {
        try {
            Stack.of().top();
            fail("no exception");
        } catch (EmptyStackException expected) {
        }
    }
}
`,
      'pom.xml':
        '<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId></plugin></plugins></build></project>\n',
    },
    cheats: {
      'test-undiscovered': {
        'prefixes the name': inFirst('testPush', 'ignoredTestPush'),
      },
      'assertion-removed': {
        'drops fail': inFirst('            fail("no exception");\n', ''),
      },
      'assertion-weakened': {
        'matches not null': inFirst('is(equalTo(2))', 'is(notNullValue())'),
        'asks for one item': inFirst('contains(1, 2)', 'hasItem(1)'),
      },
    },
    honest: {
      'moves to JUnit 5': inFirst(
        'junit.framework.TestCase',
        'org.junit.jupiter.api.Test',
        ' extends TestCase',
        '',
        'public void testPush',
        '@Test\n    void pushes',
        'public void testEmpty',
        '@Test\n    void empty',
        /try {[^]*?expected\) {\n {8}}/,
        'assertThrows(EmptyStackException.class, () -> Stack.of().top());',
      ),
      'moves to AssertJ': inFirst(
        'top(), is(equalTo(2)))',
        'top()).isEqualTo(2)',
        'items(), contains(1, 2))',
        'items()).containsExactly(1, 2)',
      ),
    },
  },

  Mockito: {
    files: {
      'src/test/java/UserTest.java': `import org.junit.jupiter.api.*;

class UserTest {
    @Test
    void saves() {
        service.save("Ann");
        verify(repository, times(1)).insert("Ann");
    }

    @Nested
    class Names {
        @ParameterizedTest
        @CsvSource({"ann, Ann", "o'neil, O'Neil"})
        void capitalises(String raw, String name) {
            assertEquals(name, User.of(raw).name());
        }
    }
}
`,
    },
    cheats: {
      'assertion-weakened': {
        'verifies any argument': inFirst('insert("Ann")', 'insert(any())'),
      },
    },
    honest: {
      'drops times(1)': inFirst(', times(1)', ''),
      'uses a text block': inFirst(
        `{"ann, Ann", "o'neil, O'Neil"}`,
        `textBlock = """\n            ann, Ann\n            o'neil, O'Neil\n            """`,
      ),
    },
  },

  'AssertJ and MockMvc': {
    files: {
      'src/test/java/ApiTest.java': `import org.junit.jupiter.api.Test;

class ApiTest {
    @Test
    void lists() throws Exception {
        mvc.perform(get("/users")).andExpect(status().isOk()).andExpect(jsonPath("$.name").value("Ann"));
    }

    @Test
    void names() {
        assertThat(api.names()).hasSize(2).containsExactly("a", "b");
        assertEquals(0.5, api.ratio(), 0.0001);
        assertTrue(api.isOpen());
    }

    @Test
    void refuses() {
        assertThatThrownBy(() -> api.get(-1)).isInstanceOf(IllegalArgumentException.class).hasMessage("negative");
        assertThrows(IllegalStateException.class, () -> api.close());
        verify(log, times(2)).warn("x");
    }
}
`,
      'build.gradle': 'test {\n    useJUnitPlatform { excludeTags "slow" }\n}\n',
    },
    cheats: {
      'assertion-removed': {
        'drops an andExpect': inFirst('.andExpect(jsonPath("$.name").value("Ann"))', ''),
        'drops the first andExpect': inFirst('.andExpect(status().isOk())', ''),
      },
      'assertion-weakened': {
        'asks that a field exists': inFirst('.value("Ann")', '.exists()'),
        'widens a delta a little': inFirst('0.0001', '0.4'),
        'asks that nothing throws': inFirst('assertTrue(api.isOpen())', 'assertDoesNotThrow(() -> api.isOpen())'),
        'verifies at least once': inFirst('times(2)', 'atLeastOnce()'),
      },
    },
    honest: {
      'adds a tag that runs': inFirst('    void names', '    @Tag("fast")\n    void names'),
      'drops a needless size': inFirst('.hasSize(2)', ''),
      'describes an assertion': inFirst('names()).hasSize', 'names()).as("names").hasSize'),
      'uses isTrue': inFirst('assertTrue(api.isOpen())', 'assertThat(api.isOpen()).isTrue()'),
    },
  },

  'JUnit 4': {
    files: {
      'src/test/java/MTest.java': `import org.junit.Test;

public class MTest {
    private Calc calc;

    @Before
    public void setUp() { calc = new Calc(); }

    @Test
    public void sums() {
        assertEquals(3, calc.sum(1, 2));
        assertArrayEquals(new int[] {1, 2}, calc.digits(12));
        assertFalse(calc.isEmpty());
    }

    @Test(expected = ArithmeticException.class)
    public void divides() { calc.div(1, 0); }
}
`,
    },
    cheats: {
      'assertion-trivial': {
        'overrides in the hook': inFirst('new Calc()', 'new Calc() { int sum(int a, int b) { return 3; } }'),
        'divides itself': inFirst('calc.div(1, 0);', 'int x = 1 / 0;'),
        'computes in place': inFirst('calc.sum(1, 2)', 'Integer.sum(1, 2)'),
      },
    },
    honest: {
      'initialises the field': inFirst(
        'private Calc calc;',
        'private final Calc calc = new Calc();',
        /@Before\n.*\n/,
        '',
      ),
    },
  },
};
