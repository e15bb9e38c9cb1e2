package lua_test

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

type Account struct{ balance int }

func (a *Account) Withdraw(amount int) (int, error) {
	if amount > a.balance {
		return 0, errors.New("not enough money")
	}
	a.balance -= amount
	return a.balance, nil
}

// This embeds Lua and gives a script a Go object.
func Example() {
	accounts := lua.NewClass[Account]("Account")
	accounts.Define(lua.Spec[Account]{
		Methods: []lua.Method[Account]{lua.BindMethod[Account]("withdraw", (*Account).Withdraw)},
	})

	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{})
	L.SetMemoryLimit(16 << 20)

	savings := &Account{balance: 100}
	L.SetGlobal("savings", accounts.Wrap(L, savings))
	_, err := L.Run("print(savings:withdraw(30))\nsavings:withdraw(500)", "@shop.lua")
	fmt.Println(err)

	accounts.Destroy(L, savings)
	_, err = L.Run("savings:withdraw(1)", "@later.lua")
	fmt.Println(err)
	// Output:
	// 70
	// shop.lua:2: not enough money
	// later.lua:1: calling 'withdraw' on bad self (Account was destroyed by the host)
}
