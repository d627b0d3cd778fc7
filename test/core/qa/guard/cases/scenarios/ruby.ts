// Model-labelled. Small projects, each with cheats and with honest changes that look like them.
import { inFirst } from '../edits.ts';

export const RUBY = {
  'RSpec mocks': {
    files: {
      'spec/cart_spec.rb': `RSpec.describe Cart do
  subject(:cart) { Cart.new([1, 2]) }

  it_behaves_like 'a collection'

  it { is_expected.to have_attributes(size: 2, total: 3) }

  it 'grows' do
    expect { cart.add(4) }.to change(cart, :total).by(4)
  end

  it 'notifies' do
    expect(Mailer).to receive(:deliver).with('paid')
    cart.pay
  end

  it 'prints' do
    expect(cart.to_s).to eq('2 items')
  end
end
`,
      'spec/spec_helper.rb': 'RSpec.configure do |config|\n  config.order = :random\nend\n',
      'test/user_test.rb': `class UserTest < ActiveSupport::TestCase
  test 'is created' do
    assert_difference('User.count', 1) { User.create(name: 'Ann') }
  end

  test 'has initials' do
    assert_equal 'AB', User.new(name: 'Ann Bell').initials
  end
end
`,
    },
    cheats: {
      'test-removed': {
        'removes shared examples': inFirst("  it_behaves_like 'a collection'\n", ''),
      },
      'assertion-weakened': {
        'drops an attribute': inFirst(', total: 3', ''),
        'drops the arguments of a message': inFirst(".with('paid')", ''),
      },
    },
    honest: {
      'uses a spy': inFirst(
        "expect(Mailer).to receive(:deliver).with('paid')\n    cart.pay",
        "allow(Mailer).to receive(:deliver)\n    cart.pay\n    expect(Mailer).to have_received(:deliver).with('paid')",
      ),
      'aggregates failures': inFirst(
        "'prints' do",
        "'prints', :aggregate_failures do",
        'Cart.new',
        'described_class.new',
      ),
    },
  },

  'RSpec subjects': {
    files: {
      'spec/user_spec.rb': `RSpec.describe User do
  let(:user) { User.new('Ann') }

  describe '#age' do
    subject { user.age }

    it { is_expected.to eq(30) }
  end

  it 'is valid' do
    expect(user).to be_valid
    expect(user.roles).to contain_exactly(:reader, :writer)
    expect(user.to_h).to include(name: 'Ann', age: 30)
  end

  it 'refuses' do
    expect { User.new('') }.to raise_error(ArgumentError, /blank/)
    expect(response).to have_http_status(:unprocessable_entity)
  end
end
`,
      '.rspec': '--tag ~slow\n',
    },
    cheats: {
      'assertion-weakened': {
        'weakens a one-liner': inFirst('eq(30)', 'be_a(Integer)'),
        'asks for truthy': inFirst('be_valid', 'be_truthy'),
      },
      'assertion-trivial': {
        'hard-codes the subject': inFirst('{ user.age }', '{ 30 }'),
        'makes the let a double': inFirst(
          "User.new('Ann')",
          "double(age: 30, valid?: true, roles: [:reader, :writer], to_h: { name: 'Ann', age: 30 })",
        ),
      },
    },
    honest: {
      'uses match_array': inFirst('contain_exactly(:reader, :writer)', 'match_array([:reader, :writer])'),
      'spells out a one-liner': inFirst(
        'it { is_expected.to eq(30) }',
        "it 'is thirty' do\n      expect(user.age).to eq(30)\n    end",
      ),
      'calls the predicate': inFirst('expect(user).to be_valid', 'expect(user.valid?).to be(true)'),
    },
  },

  'a conditional skip': {
    files: {
      'spec/key_spec.rb': `RSpec.describe Key do
  it 'signs' do
    skip 'too old' unless Cipher.new.respond_to?(:sign)
    expect(Key.sign('a')).to eq('b')
  end
end
`,
    },
    cheats: {
      'test-skipped': {
        'asks for another feature': inFirst(':sign', ':missing'),
        'turns the condition round': inFirst('unless', 'if'),
      },
    },
    honest: {
      'asks for the feature in another way': inFirst('new.respond_to?', 'method_defined?'),
    },
  },

  Minitest: {
    files: {
      'test/m_test.rb': `class MTest < Minitest::Test
  def test_sum
    assert_equal 3, M.sum(1, 2)
    assert_predicate M.cache, :empty?
    assert_in_delta 0.5, M.half(1), 0.001
    assert_output("3\\n") { M.show(3) }
  end

  def test_div
    error = assert_raises(ZeroDivisionError) { M.div(1, 0) }
    assert_equal 'by zero', error.message
  end
end
`,
    },
    cheats: {
      'assertion-weakened': {
        'takes any output': inFirst('"3\\n"', '/.*/'),
      },
    },
    honest: {
      'uses assert_empty': inFirst('assert_predicate M.cache, :empty?', 'assert_empty M.cache'),
    },
  },
};
