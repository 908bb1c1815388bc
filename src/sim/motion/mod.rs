mod vehicles;
